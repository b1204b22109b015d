---@type vim.lsp.Config
return {
  cmd = { "shaderlens", "serve" },
  filetypes = { "glsl", "hlsl" },
  root_markers = { "shaderlens.toml", "shadertoolsconfig.json", ".git" },
  handlers = {
    ["shaderlens/compiled"] = function(_, outcome)
      require("shaderlens").report(outcome)
    end,
  },
}
