-- The suffixes that Neovim does not know, or gives to another language.
local certain = {
  hlsl = "hlsl hlsli fx fxh",
  glsl = "glslh glslinc glslv glslf glslg vshader fshader gshader shadertoy",
}
local shared = "vs fs gs vsh fsh gsh csh tcs tes mesh task vertex fragment"
local signs = { "^%s*#%s*version%s+%d", "gl_Position", "gl_Frag[CD]", "^%s*precision%s+%a+p%s" }

local function glsl_by_content(_, buffer)
  for _, line in ipairs(buffer and vim.api.nvim_buf_get_lines(buffer, 0, 500, false) or {}) do
    for _, sign in ipairs(signs) do
      if line:find(sign) then
        return "glsl"
      end
    end
  end
end

local extension, pattern = {}, {}
for filetype, suffixes in pairs(certain) do
  for suffix in suffixes:gmatch("%S+") do
    extension[suffix] = filetype
  end
end
-- A pattern that gives nothing leaves the file to Neovim's own rule for the suffix.
for suffix in shared:gmatch("%S+") do
  pattern[".*%." .. suffix] = glsl_by_content
end
vim.filetype.add({ extension = extension, pattern = pattern })
