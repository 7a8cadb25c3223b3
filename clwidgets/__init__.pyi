from . import datasets as datasets
from . import multilabel as multilabel
from . import plots as plots
from .data.files.opening import open_data as open_data
from .data.images.folders import read_images as read_images
from .errors import InputError as InputError
from .errors import LabelWarning as LabelWarning
from .errors import ReviewFileError as ReviewFileError
from .issues.find import find_issues as find_issues
from .issues.report import Report as Report
from .retraining.clean_classifier import CleanClassifier as CleanClassifier
from .review.review import Review as Review
from .simulation.noise import add_noise as add_noise
from .simulation.sweep import simulate as simulate
from .widgets.noise_editor import NoiseMatrixEditor as NoiseMatrixEditor
from .widgets.noise_lab import NoiseLab as NoiseLab
from .widgets.review import ConfidentJointMatrix as ConfidentJointMatrix
from .widgets.review import IssueTable as IssueTable
from .widgets.review import ReviewWidget as ReviewWidget

__version__: str
