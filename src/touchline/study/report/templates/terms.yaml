# The index defines all of these, and a page those that it uses.
KCF: Kernelised correlation filter. It keeps its first box's size.
SA: Scale-adaptive KCF, which tries several sizes in each frame.
HOG: Histograms of oriented gradients, the features that KCF sees.
OTB: The Object Tracking Benchmark. Its 2015 edition has 100 targets.
VOT: The Visual Object Tracking challenge, whose protocol restarts a tracker five frames after it loses the target.
OPE: One-pass evaluation. The tracker runs once, from the true box in the first frame.
TRE: Temporal robustness evaluation. It starts at 20 points in time.
SRE: Spatial robustness evaluation. It starts from 12 shifted or rescaled first boxes.
IoU: Intersection over union of two boxes, from 0 when apart to 1 when equal. Below 0.1 a frame counts as lost.
AUC: Area under the success plot, which is the share of frames whose IoU is above each threshold.
precision: The share of frames in which the box's centre is within 20 px of the true one.
AO: Average overlap, GOT-10k's mean IoU over all scored frames.
SR: Success rate, the share of frames whose IoU is above a threshold.
F-score: The harmonic mean of tracking precision and recall, at the threshold of confidence that makes it highest.
EAO: Expected average overlap, VOT's mean IoU of a run in which every frame after a failure counts as 0.
HOTA: Higher order tracking accuracy of many targets, the geometric mean of DetA (finding them) and AssA (keeping their ids).
IDF1: The share of true and reported boxes that match when each id has one partner for the whole clip.
MOTA: Multiple object tracking accuracy, 1 minus the misses, false positives and id switches for each true box.
PSR: Peak-to-sidelobe ratio, how many standard deviations a response's peak stands above the rest.
APCE: Average peak-to-correlation energy, a response's squared range over its mean squared height above the minimum.
BA: Balanced accuracy, the mean over the classes of the share of each that is recognised.
MVFoul: SoccerNet's dataset of fouls seen from several cameras, labelled by type and sanction.
MViT: Multiscale vision transformer, a network for video.
FPGA: Field-programmable gate array, a chip whose circuits are set by its user.
RTL: Register-transfer level, the description of such a circuit.
interval: The two numbers in brackets after a figure, between which 95% of its resampled values lie.
