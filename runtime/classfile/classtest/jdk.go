// Package classtest gives tests class files: the JDK's, compiled ones and assembled ones.
package classtest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"govm/internal/must"
	"govm/runtime/classfile"
	"govm/runtime/classpath"
)

// JavaHome is the JDK that JAVA_HOME names, else that of javac on the PATH.
func JavaHome() string {
	if home := os.Getenv("JAVA_HOME"); home != "" {
		return home
	}
	return filepath.Dir(filepath.Dir(must.Get(filepath.EvalSymlinks(must.Get(exec.LookPath("javac"))))))
}

// Image opens the JDK's run-time image.
func Image() *classpath.Image {
	return must.Get(classpath.OpenImage(filepath.Join(JavaHome(), "lib", "modules")))
}

// ImageClasses returns the bytes of every step-th class in an image.
func ImageClasses(image *classpath.Image, step int) (classes [][]byte) {
	count := 0
	for module, path := range image.Resources() {
		count++
		if count%step == 0 && IsClass(path) {
			classes = append(classes, must.Get(image.Find(module, path)))
		}
	}
	return classes
}

// IsClass reports whether a resource is a class.
func IsClass(path string) bool {
	return strings.HasSuffix(path, ".class") && !strings.HasSuffix(path, "module-info.class")
}

// Run runs one of the JDK's tools and returns its standard output.
func Run(t testing.TB, tool string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), filepath.Join(JavaHome(), "bin", tool), args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s %v: %v\n%s%.2000s", tool, args, err, &stderr, out)
	}
	return string(out)
}

// Compile runs javac and returns the folder with the classes.
func Compile(t testing.TB, args ...string) string {
	t.Helper()
	dir := t.TempDir()
	Run(t, "javac", append([]string{"-J-XX:TieredStopAtLevel=1", "-encoding", "UTF-8", "-d", dir}, args...)...)
	return dir
}

// Load parses a class in a folder.
func Load(dir, name string) *classfile.File {
	return must.Get(classfile.Parse(must.Get(os.ReadFile(filepath.Join(dir, name+".class"))), classfile.Options{}))
}
