local M = {}

---Highlights a buffer with shaderlens's own parser. See `:help shaderlens-treesitter`.
function M.start(buffer)
  local filetype = vim.bo[buffer].filetype
  local language = "shaderlens_" .. filetype
  assert(vim.treesitter.language.add(language, { symbol_name = filetype }))
  vim.treesitter.start(buffer, language)
end

return M
