package launcher

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// jdkLink marks a folder that MakeHome made, and leads to the JDK behind it.
const jdkLink = ".govm-jdk"

func isMadeHome(folder string) bool {
	_, err := os.Readlink(filepath.Join(folder, jdkLink))
	return err == nil
}

// MakeHome makes a folder that serves as JAVA_HOME: links to the JDK's files, and a copy of govmd as bin/java,
// with hard links to it for the other commands. Scripts follow symbolic links from these to find their home.
// The folder must be new, empty, or one that MakeHome made, which it brings up to date.
func MakeHome(folder string, jdk JDK, govmd string) error {
	source := jdk.Home
	if behind, err := os.Readlink(filepath.Join(source, jdkLink)); err == nil {
		source = behind
	}
	if entries, _ := os.ReadDir(folder); len(entries) > 0 && !isMadeHome(folder) {
		return fmt.Errorf("%s is not empty", folder)
	}
	bin := filepath.Join(folder, "bin")
	if err := os.MkdirAll(bin, 0o755); err != nil {
		return err
	}
	if err := relink(source, filepath.Join(folder, jdkLink)); err != nil {
		return err
	}
	sourceBin := filepath.Join(source, "bin")
	if err := errors.Join(linkAll(source, folder, "bin"), linkAll(sourceBin, bin, "java")); err != nil {
		return err
	}
	return install(govmd, bin)
}

// install puts govmd in the place of java, and of each command that it can run and that the user has not replaced.
func install(govmd, bin string) error {
	program, err := os.ReadFile(govmd)
	if err != nil {
		return err
	}
	// Renaming leaves running VMs their old program.
	java := filepath.Join(bin, "java")
	if err := os.WriteFile(java+".new", program, 0o755); err != nil {
		return err
	}
	entries, err := os.ReadDir(bin)
	if err != nil {
		return err
	}
	old, _ := os.Lstat(java) // a new folder has none
	for _, entry := range entries {
		tool := filepath.Join(bin, entry.Name())
		info, _ := entry.Info()
		if toolMain(entry.Name()) != "" && (entry.Type() == fs.ModeSymlink || os.SameFile(info, old)) {
			if err := errors.Join(os.Link(java+".new", tool+".new"), os.Rename(tool+".new", tool)); err != nil {
				return err
			}
		}
	}
	return os.Rename(java+".new", java)
}

func linkAll(from, to, except string) error {
	entries, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if name := entry.Name(); name != except {
			if err := relink(filepath.Join(from, name), filepath.Join(to, name)); err != nil {
				return err
			}
		}
	}
	return nil
}

// relink makes or replaces a link. A real file that the user put in its place stays.
func relink(target, link string) error {
	if info, err := os.Lstat(link); err == nil {
		if info.Mode()&fs.ModeSymlink == 0 {
			return nil
		}
		if err := os.Remove(link); err != nil {
			return err
		}
	}
	return os.Symlink(target, link)
}
