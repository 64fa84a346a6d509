-- Runs several predictors, second-guesses each, and follows whichever plan has scored best of late.
--
-- A predictor expects a player to show what they have lately shown most in the same situation. It is run on the other
-- player, and on this one too, since the other may be doing just that. Each prediction gives three plans: answer it;
-- suppose that they foresee the answer, and answer theirs; and the same once more. Every plan is scored on every throw,
-- followed or not. While none has scored `trust`, the bot plays the equilibrium, which cannot be exploited.
local bot = {options = {memory = 0.95, trust = 3}}

local SITUATIONS = 5 -- nothing; their last hand; mine; the last throw; the last two
local GUESSES = 3

local beats, equilibrium, memory, trust
local answer = {}             -- by hand: the one to show against it
local their_habits, my_habits = {}, {}
local situations = {}         -- a number for each way of looking at the past
local plans, scores = {}, {}  -- the hand that each plan shows next, if it has one; and its fading score

-- Among the hands that do best against this one, the one that a perfect player shows most.
local function best_answer(hand)
  local best, best_worth = nil, -math.huge
  for other = 1, #beats do
    local worth = 2 * beats[other][hand] + equilibrium[other]
    if worth > best_worth then best, best_worth = other, worth end
  end
  return best
end

function bot.start(setup)
  beats, equilibrium = setup.beats, setup.equilibrium
  memory, trust = setup.options.memory, setup.options.trust
  for hand = 1, #beats do answer[hand] = best_answer(hand) end
  for kind = 1, SITUATIONS do their_habits[kind], my_habits[kind], situations[kind] = {}, {}, 0 end
  for plan = 1, 2 * SITUATIONS * GUESSES do plans[plan], scores[plan] = false, 0 end
end

-- Later hands weigh more, which fades the earlier ones without visiting them.
local function learn(habits, situation, hand)
  local habit = habits[situation]
  if not habit then
    habit = {favourite = hand, visits = 0}
    habits[situation] = habit
  end
  habit.visits = habit.visits + 1
  habit[hand] = (habit[hand] or 0) + habit.visits
  if habit[hand] >= habit[habit.favourite] then habit.favourite = hand end
end

-- Fills the plans after `last` from the hand that they are expected to show, if any is.
local function second_guess(last, expected)
  for plan = last + 1, last + GUESSES do
    plans[plan] = expected and answer[expected] or false
    expected = expected and answer[answer[expected]]
  end
end

function bot.see(event)
  local mine, theirs, against = event.mine, event.theirs, beats[event.theirs]
  for plan = 1, #plans do scores[plan] = scores[plan] * memory - (against[plans[plan]] or 0) end
  for kind = 1, SITUATIONS do
    learn(their_habits[kind], situations[kind], theirs)
    learn(my_habits[kind], situations[kind], mine)
  end

  local base = #beats + 1
  local throw = mine * base + theirs
  situations[2], situations[3], situations[4], situations[5] = theirs, mine, throw, situations[4] * base * base + throw
  for kind = 1, SITUATIONS do
    local their_habit, my_habit = their_habits[kind][situations[kind]], my_habits[kind][situations[kind]]
    second_guess((2 * kind - 2) * GUESSES, their_habit and their_habit.favourite)
    second_guess((2 * kind - 1) * GUESSES, my_habit and answer[my_habit.favourite])
  end
end

local function unbeatable_hand()
  local left, hand = math.random(), nil
  for other, share in ipairs(equilibrium) do
    if share > 0 and left >= 0 then hand, left = other, left - share end
  end
  return hand
end

function bot.choose()
  local hand, best = nil, trust
  for plan = 1, #plans do
    if scores[plan] >= best and plans[plan] then hand, best = plans[plan], scores[plan] end
  end
  return hand or unbeatable_hand()
end

return bot
