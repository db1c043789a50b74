package recorder

import "govm/runtime/env"

const newBufferedWriter = "(Ljava/nio/file/Path;[Ljava/nio/file/OpenOption;)Ljava/io/BufferedWriter;"

// createPrivately stands in for Files.newBufferedWriter where the library makes a recording's file. It goes through the
// library, for the sake of security managers and of other file systems.
func createPrivately(t *env.Thread, a env.Args) env.Value {
	const files, modes = "java/nio/file/Files", "java/nio/file/attribute/PosixFilePermissions"
	const attribute, path, set = "java/nio/file/attribute/FileAttribute", "Ljava/nio/file/Path;", "Ljava/util/Set;"
	file := a.Handle(0)
	private := t.Handle(t.CallStatic(modes, "fromString", "(Ljava/lang/String;)"+set, t.NewString("rw-------")).Ref())
	t.Try(func() { // the file may exist, and any other failure comes again below
		mode := t.Handle(t.CallStatic(modes, "asFileAttribute", "("+set+")L"+attribute+";", private).Ref())
		t.CallStatic(files, "createFile", "("+path+"[L"+attribute+";)"+path, file, t.NewArrayOf(attribute, mode))
	})
	t.Try(func() { // it may be another user's
		noOptions := t.NewArrayOf("java/nio/file/LinkOption")
		if t.CallStatic(files, "isRegularFile", "("+path+"[Ljava/nio/file/LinkOption;)Z", file, noOptions).Bool() {
			t.CallStatic(files, "setPosixFilePermissions", "("+path+set+")"+path, file, private)
		}
	})
	return t.CallStatic(files, "newBufferedWriter", newBufferedWriter, file, a.Handle(1))
}
