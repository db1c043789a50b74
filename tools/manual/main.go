// Command manual writes the man pages and the shells' completion scripts into a folder that is laid out as
// /usr/share is. It makes them from the tables that the programs use.
package main

import (
	"errors"
	"log"
	"os"
	"path/filepath"

	"govm/internal/completion"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: manual FOLDER")
	}
	for name, content := range files() {
		path := filepath.Join(os.Args[1], name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o644)); err != nil {
			log.Fatal(err)
		}
	}
}

func files() map[string][]byte {
	files, all := map[string][]byte{}, pages()
	for _, p := range all {
		files["man/man1/"+p.name+".1"] = p.roff(all)
		for shell, path := range map[string]string{
			"bash": "bash-completion/completions/" + p.name,
			"zsh":  "zsh/site-functions/_" + p.name,
			"fish": "fish/vendor_completions.d/" + p.name + ".fish",
		} {
			script, _ := completion.Script(p.name, shell)
			files[path] = []byte(script)
		}
	}
	return files
}
