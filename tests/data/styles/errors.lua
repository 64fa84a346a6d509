-- A market whose rules refuse a bad trade by raising an error, with goto, varargs and closures.
local game = {
  metrics = {trades = "Trades made", refused = {help = "Trades refused", item = "reason"}, gold = "Gold left"},
}

local function sum(first, ...)
  if select("#", ...) == 0 then return first or 0 end
  return (first or 0) + sum(...)
end

local function expect(condition, format, ...)
  if not condition then error(format:format(...), 0) end
end

local function new_purse(gold)
  local purse = {}
  function purse.pay(price)
    if price > gold then error({reason = "too dear", short = price - gold}) end
    gold = gold - price
  end
  function purse.count() return gold end
  return purse
end

local function trade(purse, stock, ware, price)
  assert(stock[ware], "unknown ware")
  expect(stock[ware] > 0, "no %s left", ware)
  if price == 2 then error("a suspicious price") end
  purse.pay(price)
  stock[ware] = stock[ware] - 1
  return ware, nil, price
end

local function reason_of(problem) return type(problem) == "table" and problem.reason or problem end

function game.step(_, t)
  local purse, stock, day = new_purse(40), {silk = 1, salt = 3}, 0
  ::morning::
  day = day + 1
  for _ = 1, 2 do
    local price <const> = sum(table.unpack(t:dice(2, 6)))
    local results = table.pack(xpcall(trade, reason_of, purse, stock, t:pick{silk = 2, salt = 3, tea = 1}, price))
    if not results[1] then
      t:add("refused", 1, results[2])
      goto continue
    end
    t:add("trades", sum(table.unpack(results, 3, results.n)) // price)
    ::continue::
  end
  if day < 4 and pcall(purse.pay, 1) then goto morning end
  t:add("gold", purse.count())
  return true
end

return game
