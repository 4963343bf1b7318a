# Wen's table of Cambridge restaurants, with a few synonyms for foods. benchmarks/runs.py puts the table beside it.
version: 1
table: CamRest.json
columns:
  food:
    synonyms:
      asian oriental: [asian, oriental, pan asian]
      gastropub: [pub]
      barbeque: [barbecue, bbq]
      steakhouse: [steak]
      belgian: [belgium]
