// Package splash shows a program's splash screen before its main class is loaded, as java's launcher does.
//
// The JDK's libsplashscreen draws it on a thread of its own, and java.awt.SplashScreen finds it there. A splash screen
// is a courtesy: as on java, one that cannot be shown is left out without a word.
package splash

import (
	"bytes"
	"os"
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/cc"
	"govm/runtime/env"
	"govm/runtime/jni"
)

// ShowFile shows an image file.
func ShowFile(t *env.Thread, path string) {
	if !hasDisplay(t) {
		return
	}
	t.Blocked(func() {
		if image, err := os.ReadFile(path); err == nil {
			show(image, path, "")
		}
	})
}

// ShowFromJar shows the image that a jar's manifest names, if any.
func ShowFromJar(t *env.Thread, jar string) {
	if !hasDisplay(t) {
		return
	}
	var name string
	var image []byte
	t.Try(func() { name, image = readFromJar(t, jar) }) // the launcher will say what is wrong with the jar
	t.Blocked(func() { show(image, name, jar) })
}

func hasDisplay(t *env.Thread) bool {
	if os.Getenv("DISPLAY") == "" {
		return false
	}
	isHeadless := t.CallStatic("java/lang/Boolean", "getBoolean", "(Ljava/lang/String;)Z",
		t.NewString("java.awt.headless"))
	return isHeadless.Int() == 0
}

func readFromJar(t *env.Thread, path string) (name string, image []byte) {
	// Each step gives null if the one before it did.
	ask := func(receiver env.Handle, method, descriptor string, args ...env.Arg) env.Handle {
		if receiver.IsNull() {
			return receiver
		}
		return t.Handle(t.CallVirtual(receiver, method, descriptor, args...).Ref())
	}
	jar := t.New("java/util/jar/JarFile", "(Ljava/lang/String;Z)V", t.NewPlatformString(path), env.Bool(false))
	defer t.CallVirtual(jar, "close", "()V")
	manifest := ask(jar, "getManifest", "()Ljava/util/jar/Manifest;")
	attributes := ask(manifest, "getMainAttributes", "()Ljava/util/jar/Attributes;")
	entryName := ask(attributes, "getValue", "(Ljava/lang/String;)Ljava/lang/String;",
		t.NewString("SplashScreen-Image"))
	if entryName.IsNull() {
		return "", nil
	}
	entry := ask(jar, "getEntry", "(Ljava/lang/String;)Ljava/util/zip/ZipEntry;", entryName)
	if entry.IsNull() {
		return "", nil
	}
	stream := ask(jar, "getInputStream", "(Ljava/util/zip/ZipEntry;)Ljava/io/InputStream;", entry)
	content := ask(stream, "readAllBytes", "()[B")
	return t.String(entryName.Ref()), bytes.Clone(heap.Elements[byte](content.Ref()))
}

// show runs in a safe region. The names are for SplashScreen.getImageURL.
func show(image []byte, name, jar string) {
	if len(image) == 0 {
		return
	}
	library, err := jni.Open(jni.JDKLibrary("splashscreen"))
	if err != nil { // a headless JDK has none
		return
	}
	if int32(cc.Call(library.Lookup("SplashInit"))) == 0 {
		return
	}
	cc.Call(library.Lookup("SplashLoadMemory"), uintptr(unsafe.Pointer(&image[0])), uintptr(len(image)))
	var jarName unsafe.Pointer
	if jar != "" {
		jarName = cc.CString(jar)
	}
	cc.Call(library.Lookup("SplashSetFileJarName"), uintptr(cc.CString(name)), uintptr(jarName))
}
