if vim.g.loaded_shaderlens or vim.fn.has("nvim-0.11") == 0 then
  return
end
vim.g.loaded_shaderlens = true

vim.lsp.enable("shaderlens")

vim.api.nvim_create_user_command("ShaderlensCompile", function(command)
  require("shaderlens").compile(command.fargs[1])
end, {
  nargs = "?",
  desc = "Compile the shader in this buffer",
  complete = function()
    return { "spirv", "spirv-asm", "ast", "preprocessed" }
  end,
})
