"""How much of the machine one sandbox may take."""

from evaluator.model.setting import Setting


class Resources(Setting):
    pass
