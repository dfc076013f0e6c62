# The papers' claims, which a notebook judges with page.claim(ID, page.cell(...)), and our own goals.
#
# claim or goal        the wording
# paper, published     whose claim it is, and the figure or words that the paper gives
# above, below         the pass band, which must hold the measure's whole interval
# at_least, at_most    a goal's band for the estimate alone
# format, unit         how the measure is written; .3f for a claim and .2f for a goal unless given
# real                 true if the measure uses real data in every study
# by_construction      `holds` or `fails`: the outcome that the method or our choice forces, which gets no verdict
# needs_real           true for a goal that rendered footage cannot decide
# note, untested       shown beside the verdict; `untested` takes the note's place when nothing tests the claim
#
# Wordings, notes and by_construction are Jinja templates of `measured` and of the keywords that the notebook passes.

claims:
  sa-kcf-leads:
    paper: Sa-KCF
    claim: >-
      Sa-KCF leads {{ rival | upper }} in {{ measure }} under {{ protocol }}
    published: leads
    above: 0
  sa-kcf-faster-than-sa:
    paper: Sa-KCF
    claim: Sa-KCF is nearly three times as fast as SA
    published: nearly 3×
    above: 2.5
    by_construction: fails
    format: .2f
    note: >-
      The paper does not give SA's pool, and ours of {{ pool }} scales has
      too few windows for this. {{ needs }}
  sa-kcf-near-kcf-speed:
    paper: Sa-KCF
    claim: Sa-KCF is only a little slower than KCF
    published: a little slower
    above: 0.7
    below: 1
    by_construction: fails
    format: .2f
    note: >-
      The ratio of frames/s. Sa-KCF has four windows a frame and KCF two, so
      about 0.5 is the most that it can be.
  kcf-misses-scale:
    paper: Sa-KCF
    claim: KCF misses Car4's change of scale
    published: misses it
    above: 1.5
    by_construction: holds
    format: .2f
    note: >-
      KCF's box has a fixed size. The measure is the largest factor between
      its area and the true one, on {{ clip }}; Sa-KCF's is {{ adapted.value
      | fmt(".2f") }}.
  sa-loses-crowd:
    paper: Sa-KCF
    claim: SA loses Basketball, and KCF and Sa-KCF keep it
    published: SA alone loses it
    above: 0.5
    format: .2f
    note: >-
      The share of starts on {{ clip }} in which all of that happens. From
      the true first box, SA is lost in {{ once.sa | fmt(".0%") }} of the
      frames, KCF in {{ once.kcf | fmt(".0%") }} and Sa-KCF in {{
      once["sa-kcf"] | fmt(".0%") }}.

  medium-threshold:
    paper: Adaptive blur
    claim: Clustering puts the start of medium targets at 2857 px
    published: 2857
    above: 2856
    below: 2858
    format: .0f
    real: true
    by_construction: holds
    note: >-
      With {{ linkage }} linkage and {{ clusters }} clusters, of which all
      above the second are large. We chose the standard recipe because it
      gives the paper's numbers.
  large-threshold:
    paper: Adaptive blur
    claim: Clustering puts the start of large targets at 11130 px
    published: 11130
    above: 11129
    below: 11131
    format: .0f
    real: true
    by_construction: holds
    note: >-
      With {{ linkage }} linkage and {{ clusters }} clusters, of which all
      above the second are large. We chose the standard recipe because it
      gives the paper's numbers.
  three-clusters:
    paper: Adaptive blur
    claim: A cut into three clusters gives both thresholds
    published: three clusters
    above: 0
    format: .0f
    real: true
    note: The measure is how many of {{ linkages }} linkages give both.
  size-examples:
    paper: Adaptive blur
    claim: Panda is small, Car1 medium and FleetFace large
    published: 3 of 3
    above: 2
    format: .0f
    real: true
    by_construction: holds
    note: It follows from the thresholds.
  blur-speedup:
    paper: Adaptive blur
    claim: Adaptive blur makes KCF 44.7% faster
    published: 1.447×
    above: 1.35
    format: .2f
    note: >-
      {{ mix }} There it would search {{ saving | fmt(".2f") }} times fewer
      cells.
  blur-cost:
    paper: Adaptive blur
    claim: Adaptive blur costs only about a point of precision
    published: −0.0094
    above: -0.02
    note: '{{ mix }}'

  # A precision on OTB-2015 may be off by 0.03, which is three targets won or lost.
  blur-precision:
    paper: Adaptive blur
    claim: Adaptive blur alone has a precision of 59.74% on OTB-2015
    published: 0.5974
    above: 0.5674
    below: 0.6274
    untested: >-
      It needs all 100 targets; on these {{ targets }}, blur-kcf-no-gate
      scores {{ measured | fmt(".3f") }}.
  blur-frame-rate:
    paper: Adaptive blur
    claim: Adaptive blur alone runs at 368 frames/s
    published: 368
    untested: >-
      That was MATLAB on an i5-7300HQ; here it runs at {{ fps | fmt(",.0f")
      }}.
  fixed-blur-harmless:
    paper: Adaptive blur
    claim: A fixed blur does no harm on {{ clip }}
    published: no loss
    above: -0.05
    note: >-
      The measure is the change in precision, from {{ sharp | fmt(".3f") }}
      to {{ coarse | fmt(".3f") }}.
    untested: '{{ clip }} is not in this study.'
  fixed-blur-loses:
    paper: Adaptive blur
    claim: A fixed blur loses {{ clip }}
    published: loses it
    below: -0.25
    note: >-
      The measure is the change in precision, from {{ sharp | fmt(".3f") }}
      to {{ coarse | fmt(".3f") }}.
    untested: '{{ clip }} is not in this study.'

  gate-beats-kcf:
    paper: Adaptive blur
    claim: The whole method is more precise than KCF
    published: higher
    above: 0
    by_construction: '{{ "holds" if is_tuned }}'
    note: >-
      The paper leaves the sidelobe's extent open, and we chose it after
      seeing results on the subset study's targets.
  gate-margin:
    paper: Adaptive blur
    claim: Its precision is 8.4% above KCF's
    published: 1.084×
    above: 1.05
    by_construction: '{{ "holds" if is_tuned }}'
    note: >-
      The paper leaves the sidelobe's extent open, and we chose it after
      seeing results on the subset study's targets.
  gate-keeps-speed:
    paper: Adaptive blur
    claim: The whole method keeps KCF's speed
    published: keeps it
    above: 0.95
    format: .2f
  gate-precision:
    paper: Adaptive blur
    claim: The whole method has a precision of 65.8% on OTB-2015
    published: 0.658
    above: 0.628
    below: 0.688
    untested: >-
      It needs all 100 targets; on these {{ targets }}, blur-kcf scores {{
      measured | fmt(".3f") }}.
  kcf-precision:
    paper: Adaptive blur
    claim: >-
      KCF has a precision of 60.7% on OTB-2015 (implied; its authors' boxes
      score 69.6%)
    published: 0.607
    above: 0.577
    below: 0.637
    untested: >-
      It needs all 100 targets; on these {{ targets }}, kcf scores {{
      measured | fmt(".3f") }}.
  confidence-falls:
    paper: Adaptive blur
    claim: '{{ measure | upper }} falls when the target is occluded'
    published: falls, on Lemming
    above: 0
    below: 1
    format: .2f
    note: >-
      The measure is its mean while hidden over its mean before, in {{
      occlusions }} occlusions of {{ clips }} clips.{{ " All of OTB-2015 has
      enough." if clips < 5 }}
    untested: The tracker reaches no marked occlusion on its target.
  damping-helps:
    paper: Adaptive blur
    claim: Damping the move under mild interference helps
    published: part of the method in its conclusion
    above: 0
    note: >-
      The measure is the change in precision from going half way to a
      doubtful peak.


  fixed-point-cost:
    paper: Adaptive blur
    claim: 16-bit fixed point costs little {{ measure }}
    published: little effect
    above: -0.01
    format: .4f
    note: >-
      The change from float32, on the bit-exact model of the filter core.
    untested: >-
      This core has {{ bits }}-bit words, with which the change from float32
      is {{ measured | fmt("+.4f") }}.
  fpga-faster:
    paper: Adaptive blur
    claim: >-
      Moving the element-wise products to the FPGA makes tracking faster
    published: faster
    untested: >-
      No board. They are {{ share | fmt(".0%") }} of a frame on this CPU; we
      estimate {{ split.speedup() | fmt(".2f") }}× its speed, and {{
      split.speedup(slowdown) | fmt(".2f") }}× on a host {{ slowdown |
      fmt("g") }}× slower.
  fpga-frame-rate:
    paper: Adaptive blur
    claim: The PYNQ-Z2 tracks at 17.28 frames/s
    published: 17.28
    untested: >-
      No board. The products would take {{ milliseconds | fmt(".2f") }} ms
      of that 58 ms frame.
  fpga-power:
    paper: Adaptive blur
    claim: The FPGA saves power
    published: less power
    untested: No board, and no power model.

  valid-overlap-rate:
    paper: Player-aware
    claim: Its average valid overlap rate is 0.5603
    published: 0.5603
    untested: Neither the measure nor the data is available.
  best-overlap:
    paper: Player-aware
    claim: It has the best overlap of the trackers compared
    published: best of 11
    above: 1
    note: >-
      Mean IoU on short runs through crossings, over the best of {{ rivals
      }} trackers that the paper could have had. Against later ones it is {{
      later | fmt(".3f") }}. {{ held_out }}
  team-mate-margin:
    paper: Player-aware
    claim: It leads the runner-up by 3.7% under occlusion by a team-mate
    published: 1.037×
    above: 1.02
    note: >-
      Mean IoU on short runs through crossings, over the best of {{ rivals
      }} trackers that the paper could have had. Against later ones it is {{
      later | fmt(".3f") }}. {{ held_out }}
    untested: No run is of this kind.
  opponent-margin:
    paper: Player-aware
    claim: It leads the runner-up by 6.6% under occlusion by an opponent
    published: 1.066×
    above: 1.04
    note: >-
      Mean IoU on short runs through crossings, over the best of {{ rivals
      }} trackers that the paper could have had. Against later ones it is {{
      later | fmt(".3f") }}. {{ held_out }}
    untested: No run is of this kind.
  player-aware-is-slow:
    paper: Player-aware
    claim: It is slow
    published: slow
    below: 25
    by_construction: holds
    format: .1f
    note: >-
      Frames/s for one player on one CPU thread, where two passes of VGG-16
      cannot reach the 25 of real time.
  part-helps:
    paper: Player-aware
    claim: '{{ part | capitalize }} helps'
    published: helps
    above: 0
    note: >-
      Mean IoU of player-aware-no-additions with it minus without it. {{
      held_out }}
    untested: >-
      It is switched off in player-aware-no-additions here, so there is
      nothing to compare.


  mvit-is-best:
    paper: VARS
    claim: MViT with max pooling is best
    published: 36.5 against 35.5
    above: 0
    format: .1f
    note: Leaderboard points ahead of the best other pair.
    untested: Needs the three encoders trained on MVFoul.
  sanction-is-harder:
    paper: VARS
    claim: The sanction is the harder task
    published: BA 34 against 39
    above: 0
    format: .1f
    note: Type BA minus sanction BA.
    untested: Needs a model trained on MVFoul.
  type-predicts-card:
    paper: VARS
    claim: >-
      Tackling, High leg and Elbowing draw a card more often than Pushing
      and Challenge
    published: often against seldom
    above: 0
    format: .2f
    note: >-
      Difference in the share with a card, among {{ actions | fmt(",") }}
      actions.
  views-an-action:
    paper: VARS
    claim: An action has 2.29 views on average
    published: 2.29
    above: 2.28
    below: 2.3
    format: .2f
    note: The mean over all {{ actions | fmt(",") }} actions.
    untested: Only {{ actions }} actions have their clips.

  core-cycles:
    goal: cycles a frame of the filter core
    at_most: 100000

  general-lead:
    goal: general, lead in AUC over {{ rival }} on {{ dataset }}
    needs_real: true
    at_least: 0
    format: +.3f
  general-against-nanotrack:
    goal: general, times as fast as opencv-nanotrack on {{ dataset }}
    needs_real: true
    at_least: 2
  general-against-csrt:
    goal: general, times as fast as opencv-csrt on {{ dataset }}
    needs_real: true
    at_least: 10
  general-net-lead:
    goal: general-net, lead in AUC over {{ rival }} on {{ dataset }}
    needs_real: true
    at_least: 0.03
    format: +.3f
  general-net-sre:
    goal: general-net, lead under SRE over {{ rival }} on {{ dataset }}
    needs_real: true
    at_least: 0
    format: +.3f
  general-net-against-nanotrack:
    goal: general-net, times as fast as opencv-nanotrack on {{ dataset }}
    needs_real: true
    at_least: 1

  match-lead:
    goal: lead in HOTA over the best other linker
    needs_real: true
    at_least: 0.08
    format: +.3f
  match-team:
    goal: share of players' rows with the right team
    needs_real: true
    at_least: 0.95
    format: .3f
  match-confidence:
    goal: ROC area of confidence
    needs_real: true
    at_least: 0.8
    format: .2f
  match-frame-rate:
    goal: frames/s of the slowest clip, with decoding
    needs_real: true
    at_least: 50
    format: .0f
  soccer-auc:
    goal: AUC from a single box
    needs_real: true
    at_least: 0.68
    format: .3f
  soccer-lost:
    goal: lost share from a single box
    needs_real: true
    at_most: 0.07
    format: .3f
  soccer-joint-gain:
    goal: AUC, joint minus single
    needs_real: true
    above: 0
    format: +.3f
  soccer-open-play:
    goal: AUC in open play, minus NanoTrack's
    needs_real: true
    above: 0
    format: +.3f
  team-frame-rate:
    goal: a team with soccer, slowest clip
    needs_real: true
    at_least: 25
    format: .1f
    unit: frames/s
  team-against-nanotrack:
    goal: a team with soccer, share of NanoTrack's time
    needs_real: true
    at_most: 0.5

  time-growth:
    goal: worst time growth for ten times the job
    at_most: 12
    unit: ×
  memory-growth:
    goal: worst memory growth for ten times the job
    at_most: 1.25
    unit: ×
  cutting-against-ffmpeg:
    goal: cutting clips against one ffmpeg call each
    at_least: 1
    unit: ×
  scoring-against-got10k:
    goal: scoring boxes against the got10k package
    at_least: 2
    unit: ×
  cutting-on-two-cores:
    goal: cutting clips on two cores against one ffmpeg call each
    at_least: 2
    unit: ×
  fine-tuning-against-reference:
    goal: fine-tuning on a GPU against the reference recipe
    at_least: 3
    unit: ×
  help-time:
    goal: touchline --help
    at_most: 0.5
    unit: s
  first-frame-time:
    goal: first frame of a warm touchline track
    at_most: 2
    unit: s
  notebook-rerun-time:
    goal: rerunning a notebook of a small study
    at_most: 60
    unit: s
  protocols-share:
    goal: OPE + TRE + SRE, share of the time of decoding for each run
    needs_real: true
    at_most: 0.5
