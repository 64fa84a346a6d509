-- Plays like `random`, but never sees a card that only a division makes playable. With no other it passes.
local bot = {}
local classic
local allowed = {}

function bot.start(setup)
  classic = setup.params.rules == "classic"
  for _, operation in ipairs(setup.params.operations) do allowed[operation] = true end
end

local function sees(rank, a, b)
  local card = rank % 13
  return classic
    or allowed.add and card == (a + b) % 13
    or allowed.subtract and (card == (a - b) % 13 or card == (b - a) % 13)
    or allowed.multiply and card == a * b % 13
end

function bot.choose(view)
  if view.ask == "pile" then return view.legal[math.random(#view.legal)] end
  local seen = {}
  for _, card in ipairs(view.legal) do
    if card > 0 and sees(view.mine[card], view.piles[1], view.piles[2]) then seen[#seen + 1] = card end
  end
  return #seen > 0 and seen[math.random(#seen)] or 0
end

return bot
