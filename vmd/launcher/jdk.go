package launcher

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// supportedFeature is the release whose class library govmd can boot.
const supportedFeature = 17

// JDK is the installation that supplies the class library.
type JDK struct {
	Home string
	// Version is like 17.0.11, RuntimeVersion like 17.0.11+9, and Feature like 17.
	Version, RuntimeVersion string
	Feature                 int
}

// FindJDK returns the folder whose bin/java this program is, else JAVA_HOME, else the home of java on the PATH.
func FindJDK(getenv func(string) string) (JDK, error) {
	if self, err := os.Executable(); err == nil && strings.HasSuffix(self, "/bin/java") {
		if home := strings.TrimSuffix(self, "/bin/java"); isMadeHome(home) {
			return openJDK(home)
		}
	}
	if home := getenv("JAVA_HOME"); home != "" {
		jdk, err := openJDK(home)
		if err != nil {
			return jdk, fmt.Errorf("JAVA_HOME: %w", err)
		}
		return jdk, nil
	}
	java, err := exec.LookPath("java")
	if err != nil {
		return JDK{}, errors.New("no JDK found: set JAVA_HOME to a JDK 17, or put its java on the PATH")
	}
	return openJDK(homeOf(java))
}

// homeOf follows the links from a java command to its installation.
func homeOf(java string) string {
	if target, err := filepath.EvalSymlinks(java); err == nil {
		java = target
	}
	return filepath.Dir(filepath.Dir(java))
}

func openJDK(home string) (JDK, error) {
	release, err := os.ReadFile(home + "/release")
	if err != nil { // an install prefix, whose bin/java links into the JDK
		linked := homeOf(home + "/bin/java")
		if release, err = os.ReadFile(linked + "/release"); err != nil {
			return JDK{}, fmt.Errorf("%s is not a JDK %d: cannot read its release file: %w", home, supportedFeature, cause(err))
		}
		home = linked
	}
	jdk := JDK{Version: releaseValue(string(release), "JAVA_VERSION")}
	jdk.RuntimeVersion = cmp.Or(releaseValue(string(release), "JAVA_RUNTIME_VERSION"), jdk.Version)
	feature, _ := cutBefore(jdk.Version, ".-+")
	if jdk.Feature, _ = strconv.Atoi(feature); jdk.Feature != supportedFeature {
		return JDK{}, fmt.Errorf("%s is Java %s, and govmd needs JDK %d: set JAVA_HOME to one",
			home, cmp.Or(jdk.Version, "of no known version"), supportedFeature)
	}
	if home, err = filepath.Abs(home); err == nil {
		jdk.Home, err = filepath.EvalSymlinks(home)
	}
	if err == nil && !exists(jdk.Home+"/lib/modules") {
		err = fmt.Errorf("%s has no class library: lib/modules is missing", home)
	}
	return jdk, err
}

func releaseValue(release, key string) string {
	for line := range strings.Lines(release) {
		if name, value, _ := strings.Cut(line, "="); name == key {
			return strings.Trim(value, "\"\r\n ")
		}
	}
	return ""
}
