from .controls import Controls as Controls
from .controls import Curve as Curve
from .mixer import mix as mix
from .pipeline import perform as perform
from .pipeline import prepare as prepare
from .plan import Plan as Plan
from .styles import Style as Style
from .styles import load_style as load_style
