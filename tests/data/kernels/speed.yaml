game: speed
trials: 501
cases:
  usual: {rules: mod13}
  classic: {rules: classic, mistakes: 0.1}
  other hands: {face_up: 6, reaction: [1, 2]}
  lookahead: {seats: [lookahead, random]}
