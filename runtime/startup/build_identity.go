package startup

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Identity tells this build of govmd, on one release of the JDK, from any other. A copy of either has the same.
func Identity(javaHome string) (string, error) {
	program, noProgram := programIdentity("/proc/self/exe")
	library, noLibrary := os.Stat(filepath.Join(javaHome, "lib", "modules"))
	if err := errors.Join(noProgram, noLibrary); err != nil {
		return "", err
	}
	return fmt.Sprintln(program, library.Size()), nil
}
