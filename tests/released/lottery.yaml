description: Every encoding, with kept trials ahead of the kernel's
game: dice_lottery
params: {people: 3, throws: 7}
sweep:
  encoding: [decimal, base, sum, fair]
metrics: [win, throws_used]
method: both
keep: 2
trials: 20001
