local M = {}

local function show(text, form)
  vim.cmd.vnew()
  vim.api.nvim_buf_set_lines(0, 0, -1, false, vim.split(text, "\n", { trimempty = true }))
  vim.bo.buftype = "nofile"
  vim.bo.bufhidden = "wipe"
  vim.bo.modifiable = false
  vim.bo.syntax = form == "preprocessed" and "glsl" or ""
end

---Compiles the current buffer, saved or not.
---@param form? "spirv"|"spirv-asm"|"ast"|"preprocessed"
function M.compile(form)
  local client = vim.lsp.get_clients({ name = "shaderlens", bufnr = 0 })[1]
  if not client then
    return vim.notify("shaderlens is not attached to this buffer", vim.log.levels.ERROR)
  end
  client:exec_cmd({
    title = "Compile",
    command = "shaderlens.compile",
    arguments = { { uri = vim.uri_from_bufnr(0), emit = form or "spirv" } },
  }, { bufnr = 0 }, function(failure, result)
    if failure then
      vim.notify(failure.message, vim.log.levels.ERROR)
    elseif result.text then
      show(result.text, form)
    else
      vim.notify("Wrote " .. result.path)
    end
  end)
end

return M
