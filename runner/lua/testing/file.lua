-- The globals of a file of tests. Gives the tests that it lists, each with its name, line, game, params and body.
local host = ...

local tests, count, game = {}, 0, nil
local wanted = host.wanted -- the number of the one test that is to run, once all have been listed and checked

local function refuse(message) host.refuse(host.line(), message) end

local function joined(params, more)
  local all = {}
  for _, given in ipairs{params, more} do
    if type(given) ~= "table" then refuse("parameters go in a table, such as {players = 3}") end
    for name, value in pairs(given) do
      if type(name) ~= "string" then refuse("parameters have names, as in {players = 3}") end
      all[name] = value
    end
  end
  return all
end

local globals = {expect = host.expect}

function globals.game(path, params)
  if type(path) ~= "string" then refuse("game takes the path of the game's script, as in game \"../pig.lua\"") end
  game = {path = path, params = joined(params or {}), line = host.line()}
  host.name_game(path)
end

function globals.test(name, params, body)
  if host.tests then refuse("a test cannot hold another") end
  count = count + 1
  if wanted and count ~= wanted then return end
  if body == nil then params, body = nil, params end
  if type(name) ~= "string" or type(body) ~= "function" then
    refuse("a test is written as test(\"what it shows\", function(g) ... end)")
  end
  if not game then refuse("name the game before its tests, as in game \"../pig.lua\"") end
  local line = host.line()
  tests[count] = {name = name, line = line, body = body, game = game.path, params = joined(game.params, params),
                  params_line = params and line or game.line}
end

host.run_file(globals)
host.tests = tests
