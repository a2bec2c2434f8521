"""A design that can fill a VCK190, and gives no kernel a tile."""


def pipelines(count: int, stages: int) -> str:
    """Each has a PLIO at either end, and a filter in every stage."""
    return f"""version: 1
device: vck190
kernels:
  k$(p)_$(s):
    for: {{p: {count}, s: {stages}}}
    function: fir
    args: {{n: 512, type: cint16, taps: 16}}
io:
  in$(p): {{for: {{p: {count}}}, kind: input_plio, bits: 64, mhz: 625}}
  out$(p): {{for: {{p: {count}}}, kind: output_plio, bits: 64, mhz: 625}}
nets:
  x$(p): {{for: {{p: {count}}}, from: in$(p), to: k$(p)_0.in}}
  m$(p)_$(s):
    for: {{p: {count}, s: {stages - 1}}}
    from: k$(p)_$(s).out
    to: k$(p)_$(s + 1).in
  y$(p): {{for: {{p: {count}}}, from: k$(p)_{stages - 1}.out, to: out$(p)}}
"""
