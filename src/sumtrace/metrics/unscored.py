"""How a metric says why it gave a summary no score."""


class Unscored(dict[str, float]):
    """The empty scores of `QualityMetric.score`, with the reason."""

    def __init__(self, reason: str) -> None:
        super().__init__()
        self.reason = reason


NO_REFERENCE = Unscored("there is no reference")
