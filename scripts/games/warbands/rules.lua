-- The rules of Warbands that the game and its bots share.
--
-- A band is all that lies open before one player: {gold = 3, income = 2, strength = 5, hired = {"Knight"}}. Hands and
-- bands hold the names of cards, and `cards` finds a card by its name.
local rules = {HAND = 4, BASE_INCOME = 2, REST = "rest"}

function rules.by_name(list)
  local cards = {}
  for _, card in ipairs(list) do cards[card.name] = card end
  return cards
end

function rules.new_band() return {gold = 0, income = rules.BASE_INCOME, strength = 0, hired = {}} end

-- Each kind of card in the hand that the gold pays for, and resting.
function rules.choices(cards, hand, gold)
  local choices, listed = {}, {}
  for _, name in ipairs(hand) do
    if cards[name].cost <= gold and not listed[name] then table.insert(choices, name) end
    listed[name] = true
  end
  table.insert(choices, rules.REST)
  return choices
end

function rules.next_seat(bands, seat) return seat % #bands + 1 end

-- Removes the band's strongest card that has at most this strength, and gives its name.
local function slay(cards, band, limit)
  local place, victim
  for at, name in ipairs(band.hired) do
    local card = cards[name]
    if card.strength <= limit and (not victim or card.strength > victim.strength) then place, victim = at, card end
  end
  if not victim then return nil end
  band.strength = band.strength - victim.strength
  band.income = band.income - victim.income
  return table.remove(band.hired, place)
end

-- Resting earns a gold. A hired card joins the band, and steals and slays in the band of the next player.
-- Gives the gold stolen, and the name of the card slain, if any.
function rules.play(cards, bands, seat, choice)
  local band = bands[seat]
  if choice == rules.REST then
    band.gold = band.gold + 1
    return 0
  end
  local card = cards[choice]
  table.insert(band.hired, choice)
  band.strength = band.strength + card.strength
  band.income = band.income + card.income

  local rival = bands[rules.next_seat(bands, seat)]
  local stolen = math.min(card.steals, rival.gold)
  rival.gold = rival.gold - stolen
  band.gold = band.gold - card.cost + stolen

  if card.slays == 0 then return stolen end
  return stolen, slay(cards, rival, card.slays)
end

return rules
