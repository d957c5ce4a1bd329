vim.lsp.config("clonegate", { cmd = { "clonegate", "lsp" }, filetypes = { "java" }, root_markers = { ".git" } })
vim.lsp.enable("clonegate")
