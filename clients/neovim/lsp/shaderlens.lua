---@type vim.lsp.Config
return {
  cmd = { "shaderlens", "serve" },
  filetypes = { "glsl" },
  root_markers = { ".git" },
}
