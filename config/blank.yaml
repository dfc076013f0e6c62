# For a study of your own to extend: none of our datasets, variants, reports or claims.

trackers:
reports:
fpga:
team:
speed:
