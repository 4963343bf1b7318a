"""Keeping what depends only on a model's weights."""

from typing import Any, Self

from pytorch_lightning import LightningModule


class Memoising(LightningModule):
    """Has a `memo` for encodings, which is emptied whenever the weights may have changed."""

    def __init__(self) -> None:
        super().__init__()
        self.memo: dict[Any, Any] = {}
        self.register_load_state_dict_post_hook(_forget)

    def train(self, mode: bool = True) -> Self:
        self.memo.clear()
        return super().train(mode)

    def _apply(self, *args: Any, **kwargs: Any) -> Self:
        """Every move to another device or precision comes through here."""
        self.memo.clear()
        return super()._apply(*args, **kwargs)


def _forget(module: Memoising, incompatible_keys: Any) -> None:
    module.memo.clear()
