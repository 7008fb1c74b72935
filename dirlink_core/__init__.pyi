from . import datasets as datasets
from . import plots as plots
from . import splits as splits
from .evaluation.comparison import compare as compare
from .evaluation.experiments import evaluate as evaluate
from .evaluation.experiments import summarize as summarize
from .evaluation.metrics import global_conformity as global_conformity
from .io import read as read
from .io.write import save as save
from .learned.auto import Auto as Auto
from .model import Model as Model
from .model import fit as fit
from .network import Network as Network
from .predictors.block_model import BlockModel as BlockModel
from .ranking.acyclic import Acyclic as Acyclic
from .ranking.baselines import PageRank as PageRank
from .ranking.baselines import SpringRank as SpringRank
from .ranking.recursive import Recursive as Recursive
from .structure import describe as describe
from .tasks import explain as explain
from .tasks import feedback_arcs as feedback_arcs
from .tasks import missing_links as missing_links
from .tasks import orient as orient
from .tasks import rank as rank
from .tasks import score as score
from .tasks import spurious_links as spurious_links

__version__: str
