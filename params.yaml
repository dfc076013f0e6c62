# What `dvc repro` runs. The study's own settings are in config/.
study: demo
data: data/own  # the folder that stands for {data}; with '', subset fetches it
cores: 8
# Values of the notebooks' parameters: dvc exp run -S +parameters.stable_iou=0.7
parameters: {}
