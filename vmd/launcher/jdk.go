package launcher

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"govm/runtime/classfile"
	"govm/runtime/classpath"
)

// supportedReleases names the releases whose class libraries govmd can boot.
const supportedReleases = "17, 21 or 25"

func isSupported(feature int) bool { return feature == 17 || feature == 21 || feature == 25 }

// JDK is the installation that supplies the class library.
type JDK struct {
	Home string
	// Version is like 17.0.11, RuntimeVersion like 17.0.11+9, and Feature like 17.
	Version, RuntimeVersion string
	Feature                 int
}

// libraryPath returns the folders in which the JDK's own java looks for native libraries. Debian and its heirs build
// other ones into it, and name themselves in its version.
func (jdk JDK) libraryPath() string {
	isBuilder := func(name string) bool { return strings.Contains(jdk.RuntimeVersion, name) }
	if !slices.ContainsFunc([]string{"Debian", "Ubuntu", "Raspbian"}, isBuilder) {
		return "/usr/java/packages/lib:/usr/lib64:/lib64:/lib:/usr/lib"
	}
	multiarch := "/lib/x86_64-linux-gnu"
	if runtime.GOARCH == "arm64" {
		multiarch = "/lib/aarch64-linux-gnu"
	}
	return fmt.Sprintf("/usr/java/packages/lib:/usr%[1]s/jni:%[1]s:/usr%[1]s:/usr/lib/jni:/lib:/usr/lib", multiarch)
}

// FindJDK returns the folder in whose bin MakeHome put this program, else JAVA_HOME, else the home of java on the PATH.
func FindJDK(getenv func(string) string) (JDK, error) {
	if self, err := os.Executable(); err == nil {
		if home, inBin := strings.CutSuffix(filepath.Dir(self), "/bin"); inBin && isMadeHome(home) {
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
		return JDK{}, errors.New("no JDK found: set JAVA_HOME to a JDK " + supportedReleases +
			", or put its java on the PATH")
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
	if linked := homeOf(home + "/bin/java"); !exists(home+"/lib/modules") && exists(linked+"/lib/modules") {
		home = linked // an install prefix, whose bin/java links into the JDK
	}
	jdk, err := readVersions(home)
	if err != nil {
		return JDK{}, fmt.Errorf("%s is not a JDK %s: %w", home, supportedReleases, err)
	}
	feature, _ := cutBefore(jdk.Version, ".-+")
	jdk.Feature, _ = strconv.Atoi(feature)
	if !isSupported(jdk.Feature) {
		return JDK{}, fmt.Errorf("%s is Java %s, and govmd needs JDK %s: set JAVA_HOME to one",
			home, cmp.Or(jdk.Version, "of no known version"), supportedReleases)
	}
	if home, err = filepath.Abs(home); err == nil {
		jdk.Home, err = filepath.EvalSymlinks(home)
	}
	if err == nil && !exists(jdk.Home+"/lib/modules") {
		err = fmt.Errorf("%s has no class library: lib/modules is missing", home)
	}
	return jdk, err
}

// readVersions asks the release file, which is quicker, else the class library: some distributions leave the file out,
// and jlink leaves the runtime's version out of it.
func readVersions(home string) (JDK, error) {
	release, err := os.ReadFile(home + "/release")
	stated := JDK{
		Version:        releaseValue(string(release), "JAVA_VERSION"),
		RuntimeVersion: releaseValue(string(release), "JAVA_RUNTIME_VERSION"),
	}
	if stated.RuntimeVersion != "" {
		return stated, nil
	}
	jdk, libraryErr := readLibraryVersions(home)
	if libraryErr != nil && err == nil {
		return JDK{Version: stated.Version, RuntimeVersion: stated.Version}, nil
	}
	return jdk, libraryErr
}

func readLibraryVersions(home string) (JDK, error) {
	image, err := classpath.OpenImage(home + "/lib/modules")
	if err != nil {
		return JDK{}, fmt.Errorf("it has neither a release file nor a readable lib/modules: %w", cause(err))
	}
	data, err := image.Find("java.base", "java/lang/VersionProps.class")
	if err != nil {
		return JDK{}, err
	}
	file, err := classfile.Parse(data, classfile.Options{})
	if err != nil {
		return JDK{}, err
	}
	return JDK{
		Version:        textConstant(file, "java_version"),
		RuntimeVersion: textConstant(file, "java_runtime_version"),
	}, nil
}

// textConstant ignores case, which differs between releases.
func textConstant(file *classfile.File, name string) string {
	for _, field := range file.Fields {
		index := file.ConstantValue(&field)
		if strings.EqualFold(field.Name, name) && file.Pool.Tag(index) == classfile.TagString {
			return file.Pool.Text(index)
		}
	}
	return ""
}

func releaseValue(release, key string) string {
	for line := range strings.Lines(release) {
		if name, value, _ := strings.Cut(line, "="); name == key {
			return strings.Trim(value, "\"\r\n ")
		}
	}
	return ""
}
