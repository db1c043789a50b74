package libjvm

// This file reads what a library wants of others. It leaves it to the loader to say what is wrong with a file.

import (
	"debug/elf"
	"strings"
)

// Needed returns the names of the libraries that the one at a path is linked to.
func Needed(path string) []string {
	file, err := elf.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	names, _ := file.ImportedLibraries()
	return names
}

// importsOf returns the functions that it wants of libjvm.so.
func importsOf(path string) (names []string) {
	file, err := elf.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	imports, _ := file.ImportedSymbols()
	for _, symbol := range imports {
		if symbol.Library == soname || strings.HasPrefix(symbol.Name, "JVM_") {
			names = append(names, symbol.Name)
		}
	}
	return names
}
