-- A window beside a shader, which follows its text and its cursor.
local api, server = vim.api, require("shaderlens.server")

local marks = api.nvim_create_namespace("shaderlens")
local syntaxes = { ["spirv-asm"] = "shaderlens-listing", llvm = "shaderlens-listing", ast = "glsl" }

local function mark(buffer, lines)
  api.nvim_buf_clear_namespace(buffer, marks, 0, -1)
  lines = vim.tbl_filter(function(line)
    return type(line) == "number" and line < api.nvim_buf_line_count(buffer)
  end, lines)
  for _, line in ipairs(lines) do
    api.nvim_buf_set_extmark(buffer, marks, line, 0, { line_hl_group = "Visual" })
  end
  for _, window in ipairs(lines[1] and vim.fn.win_findbuf(buffer) or {}) do
    api.nvim_win_set_cursor(window, { lines[1] + 1, 0 })
  end
end

return function(source, emit, listing)
  local view = api.nvim_create_buf(false, true)
  local window = api.nvim_open_win(view, false, { split = "right" })
  local group = api.nvim_create_augroup("shaderlens." .. view, {})
  vim.bo[view].bufhidden = "wipe"
  vim.bo[view].syntax = syntaxes[emit] or vim.bo[source].filetype

  local function set_title(title)
    if api.nvim_win_is_valid(window) then
      vim.wo[window][0].winbar = title:gsub("%%", "%%%%")
    end
  end

  local function fill(newest)
    if api.nvim_buf_is_valid(view) then
      listing = newest
      vim.bo[view].modifiable = true
      api.nvim_buf_set_lines(view, 0, -1, false, vim.split(listing.text:gsub("\n$", ""), "\n"))
      vim.bo[view].modifiable = false
      set_title(emit)
    end
  end

  local function on(events, buffer, action)
    api.nvim_create_autocmd(events, {
      group = group,
      buffer = buffer,
      callback = function()
        action(vim.fn.line(".") - 1)
      end,
    })
  end

  local is_asking, is_stale = false, false
  local function refresh()
    is_stale = is_asking
    if is_asking then
      return
    end
    is_asking = true
    local function answered(action)
      return function(answer)
        action(answer)
        is_asking = false
        return is_stale and refresh()
      end
    end
    local function outdated(reason)
      set_title("Out of date: " .. reason)
    end
    server.execute(source, "view", { emit = emit }, answered(fill), answered(outdated))
  end

  fill(listing)
  on({ "TextChanged", "TextChangedI" }, source, refresh)
  on({ "CursorMoved", "CursorMovedI" }, source, function(line)
    local own = {}
    for at, from in ipairs(listing.lines) do
      own[#own + 1] = from == line and at - 1 or nil
    end
    mark(source, {})
    mark(view, own)
  end)
  on("CursorMoved", view, function(line)
    if api.nvim_buf_is_loaded(source) then
      mark(view, {})
      mark(source, { listing.lines[line + 1] })
    end
  end)
  on("BufWipeout", view, function()
    api.nvim_del_augroup_by_id(group)
    if api.nvim_buf_is_loaded(source) then
      mark(source, {})
    end
  end)
end
