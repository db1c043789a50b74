package launcher

import (
	"path/filepath"
	"slices"
	"strings"
)

// toolMain returns the main class of one of the JDK's commands, or "" unless govmd can run it. The others, such as
// jhsdb and jpackage, need HotSpot itself or the JDK's own launcher.
func toolMain(name string) string {
	return map[string]string{
		"jar":         "jdk.jartool/sun.tools.jar.Main",
		"jarsigner":   "jdk.jartool/sun.security.tools.jarsigner.Main",
		"javac":       "jdk.compiler/com.sun.tools.javac.Main",
		"javadoc":     "jdk.javadoc/jdk.javadoc.internal.tool.Main",
		"javap":       "jdk.jdeps/com.sun.tools.javap.Main",
		"jcmd":        "jdk.jcmd/sun.tools.jcmd.JCmd",
		"jconsole":    "jdk.jconsole/sun.tools.jconsole.JConsole",
		"jdb":         "jdk.jdi/com.sun.tools.example.debug.tty.TTY",
		"jdeprscan":   "jdk.jdeps/com.sun.tools.jdeprscan.Main",
		"jdeps":       "jdk.jdeps/com.sun.tools.jdeps.Main",
		"jfr":         "jdk.jfr/jdk.jfr.internal.tool.Main",
		"jimage":      "jdk.jlink/jdk.tools.jimage.Main",
		"jinfo":       "jdk.jcmd/sun.tools.jinfo.JInfo",
		"jlink":       "jdk.jlink/jdk.tools.jlink.internal.Main",
		"jmap":        "jdk.jcmd/sun.tools.jmap.JMap",
		"jmod":        "jdk.jlink/jdk.tools.jmod.Main",
		"jnativescan": "jdk.jdeps/com.sun.tools.jnativescan.Main",
		"jps":         "jdk.jcmd/sun.tools.jps.Jps",
		"jrunscript":  "java.scripting/com.sun.tools.script.shell.Main",
		"jshell":      "jdk.jshell/jdk.internal.jshell.tool.JShellToolProvider",
		"jstack":      "jdk.jcmd/sun.tools.jstack.JStack",
		"jstat":       "jdk.jcmd/sun.tools.jstat.Jstat",
		"jstatd":      "jdk.jstatd/sun.tools.jstatd.Jstatd",
		"jwebserver":  "jdk.httpserver/sun.net.httpserver.simpleserver.JWebServer",
		"keytool":     "java.base/sun.security.tools.keytool.Main",
		"rmiregistry": "java.rmi/sun.rmi.registry.RegistryImpl",
		"serialver":   "jdk.compiler/sun.tools.serialver.SerialVer",
	}[name]
}

// AsCalled returns the arguments and the environment for Parse. Under the name of one of the JDK's commands, govmd
// runs that command, and only the options that begin with -J are the VM's.
func AsCalled(program string, args []string, getenv func(string) string) ([]string, func(string) string) {
	name := filepath.Base(program)
	if name == "govmd" || name == "java" || toolMain(name) == "" {
		return args, getenv
	}
	var options, own []string
	// Without this property, javac takes its own class path for the user's.
	if jdk, err := FindJDK(getenv); err == nil {
		options = append(options, "-Dapplication.home="+jdk.Home)
	}
	if classPath := getenv("CLASSPATH"); classPath != "" {
		options = append(options, "-Denv.class.path="+expandWildcards(classPath))
	}
	switch name {
	case "javac", "javadoc", "jlink", "jrunscript": // their plug-ins may use any module
		options = append(options, "--add-modules=ALL-DEFAULT")
	case "jconsole": // it shows its own output in a window, and may watch itself
		options = append(options, "--add-modules=ALL-DEFAULT", "--add-opens=java.base/java.io=jdk.jconsole",
			"-Djconsole.showOutputViewer", "-Djdk.attach.allowAttachSelf=true")
	}
	previous := ""
	for _, arg := range args {
		option, forVM := strings.CutPrefix(arg, "-J")
		classPath, isJoined := strings.CutPrefix(arg, "--class-path=")
		switch long, _ := operandOf(previous); {
		case forVM:
			options = append(options, option)
			continue
		case isJoined:
			arg = "--class-path=" + expandWildcards(classPath)
		case long == "--class-path":
			arg = expandWildcards(arg)
		}
		own, previous = append(own, arg), arg
	}
	return slices.Concat(options, []string{"--module", toolMain(name)}, own), func(variable string) string {
		if variable == "CLASSPATH" || variable == "JDK_JAVA_OPTIONS" { // these are for java alone
			return ""
		}
		return getenv(variable)
	}
}
