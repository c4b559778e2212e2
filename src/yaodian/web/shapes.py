"""The records that the API returns, described for OpenAPI. Replies do not pass through them."""

from typing import Any, Generic, Literal, TypeVar

from pydantic import BaseModel, Field

Record = TypeVar("Record")


class Results(BaseModel, Generic[Record]):
    results: list[Record]


class Keyword(BaseModel):
    text: str
    score: float
    count: int
    spans: list[tuple[Literal["title", "text"], int, int]] = Field(description="In code points.")
    canonical: str | None = None
    evidence: dict[str, Any] | None = None


class Keywords(BaseModel):
    id: str
    keywords: list[Keyword]


class Evidence(BaseModel):
    text: str
    weight: float


class Tech(BaseModel):
    id: str
    tech: bool | None
    score: float
    evidence: list[Evidence] | None = None


class Alternative(BaseModel):
    label: str
    score: float


class Category(BaseModel):
    id: str
    label: str | None
    score: float
    alternatives: list[Alternative]
    evidence: list[Evidence] | None = None


class Event(BaseModel):
    event: int
    title: str
    start: str | None
    end: str | None
    keywords: list[str]
    summary: str
    engagement: int
    importance: float
    lead_id: str
    post_ids: list[str]


class Hit(BaseModel):
    id: str
    title: str
    score: float
    snippet: str
    matched: list[str]
