package vm

import (
	"fmt"
	"os"
	"strings"

	"govm/runtime/class"
	"govm/runtime/env"
	"govm/runtime/loader"
)

// LaunchMode says what names the program, in the numbers of the library's LauncherHelper.
type LaunchMode int32

// The modes.
const (
	LaunchClass LaunchMode = iota + 1
	LaunchJar
	LaunchModule
	LaunchSource
)

const launcherHelper = "sun/launcher/LauncherHelper"

// RunMain loads the program's main class and runs it.
func RunMain(t *env.Thread, mode LaunchMode, what string, args []string) int {
	if mode == LaunchClass && isMissing(t, what) { // the library would say so twice
		fmt.Fprintln(os.Stderr, "Error: Could not find or load main class", strings.ReplaceAll(what, "/", "."))
		return 1
	}
	c := LoadMain(t, mode, what)
	t.Initialize(c)
	isStatic, hasArguments := mainKind(t)
	descriptor, arguments := "()V", []env.Arg{}
	if !isStatic {
		arguments = append(arguments, t.Allocate(c))
		t.Call(t.MethodOf(c, "<init>", "()V"), arguments...)
	}
	if hasArguments {
		descriptor, arguments = "([Ljava/lang/String;)V", append(arguments, t.NewPlatformStrings(args))
	}
	t.Call(t.MethodOf(c, "main", descriptor), arguments...)
	return 0
}

// LoadMain has the library find and check the main class. If that fails, the library says why and exits.
func LoadMain(t *env.Thread, mode LaunchMode, what string) *class.Class {
	const load = "(ZILjava/lang/String;)Ljava/lang/Class;"
	program := t.NewLaunchString(what)
	mirror := t.CallStatic(launcherHelper, "checkAndLoadMain", load, env.Bool(true), env.Int(mode), program)
	return env.ClassFor(mirror.Ref())
}

// isMissing loads the class as the library is about to, so that the loader is asked only once.
func isMissing(t *env.Thread, mainClass string) bool {
	return t.IsInstance(t.Try(func() {
		loader := t.Handle(t.CallStatic(loader.LoaderClass, "getSystemClassLoader", "()Ljava/lang/ClassLoader;").Ref())
		name := t.NewLaunchString(strings.ReplaceAll(mainClass, "/", "."))
		const forName = "(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;"
		t.CallStatic(env.MirrorClass, "forName", forName, name, env.Bool(false), loader)
	}), "java/lang/ClassNotFoundException")
}
