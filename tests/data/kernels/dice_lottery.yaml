game: dice_lottery
trials: 5001
cases:
  one handful: {encoding: decimal}
  fair: {encoding: fair}
  many throws: {encoding: base, throws: 12}
