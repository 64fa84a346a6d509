-- Completes or blocks three in a column or a row, and otherwise likes the middle.
local bot = {}

local function worth(line, mark)
  local other = mark == "x" and "o" or "x"
  local mine, theirs = line:match(mark .. "*%*" .. mark .. "*"), line:match(other .. "*%*" .. other .. "*")
  return #mine >= 4 and 100 or #theirs >= 4 and 50 or #mine
end

function bot.choose(view)
  local columns = {}
  for column in view.board:gmatch("%S+") do table.insert(columns, column) end

  local best, best_score = nil, -math.huge
  for _, number in ipairs(view.legal) do
    local height, row = columns[number]:find("_"), ""
    for other, column in ipairs(columns) do row = row .. (other == number and "*" or column:sub(height, height)) end
    local score = worth(row, view.mark) + worth(columns[number]:sub(1, height - 1) .. "*", view.mark)
    score = score - math.abs(number - 4) / 2 + 2 * math.random()
    if score > best_score then best, best_score = number, score end
  end
  return best
end

return bot
