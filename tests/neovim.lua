-- Opens the shader given as the argument, and prints as JSON what a user would see.
vim.cmd.edit(arg[1])

local function wait_for(condition)
  assert(vim.wait(60000, condition, 10), "timed out")
end

wait_for(function()
  return #vim.diagnostic.get(0) > 0
end)
local diagnostic = vim.diagnostic.get(0)[1]

local row = diagnostic.lnum
vim.api.nvim_buf_set_text(0, row, diagnostic.col, row, diagnostic.end_col, { "1.0" })
wait_for(function()
  return #vim.diagnostic.get(0) == 0
end)

vim.cmd.ShaderlensCompile("spirv-asm")
wait_for(function()
  return #vim.api.nvim_list_wins() == 2
end)
io.write(vim.json.encode({ message = diagnostic.message, listing = vim.fn.getline(1) }))
