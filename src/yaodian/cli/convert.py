"""yaodian convert"""

from yaodian.cli.inputs import Inputs
from yaodian.cli.outputs import Output
from yaodian.formats import to_record


def convert(inputs: Inputs, output: Output) -> None:
    """Show the documents as Yaodian reads them, or save them in another format."""
    output.write_records(map(to_record, inputs.documents(name_odd_cells=True)), inputs)
