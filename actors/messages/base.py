from pydantic import BaseModel, ConfigDict


class ActorMessage(BaseModel):
    """Frozen and validated, so it is safe to hand to another actor or thread."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, arbitrary_types_allowed=True)
