"""The base of every value that is stored as JSON or handed between packages."""

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    # Validators are built on first use, so a quiet tick pays only for the records it touches.
    model_config = ConfigDict(frozen=True, defer_build=True, ser_json_bytes="base64", val_json_bytes="base64")
