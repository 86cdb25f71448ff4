from .errors import Refusal as Refusal
from .files import load as load
from .files import save as save
from .performance import Performance as Performance
from .score import Score as Score
