import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardWatchEventKinds.*;

import java.nio.ByteBuffer;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.time.Instant;
import java.util.*;
import java.util.prefs.Preferences;

/** java.nio.file: links, attributes, directories, stores and watches; and the preferences that are kept in files. */
public class FileSystemCalls extends Steps {
    static Path dir;

    public static void main(String[] args) throws Exception {
        dir = scratch();
        Path file = Files.writeString(dir.resolve("file"), "content".repeat(100_000)), sub = Files.createDirectory(dir.resolve("sub"));
        Path link = Files.createSymbolicLink(dir.resolve("link"), Path.of("file")), missing = dir.resolve("missing");
        Path loop = Files.createSymbolicLink(dir.resolve("loop"), Path.of("loop"));
        show("links", () -> List.of(Files.readSymbolicLink(link), link.toRealPath(), Files.isSymbolicLink(link), Files.isSameFile(link, file),
            Files.getAttribute(Files.createLink(sub.resolve("hard"), file), "unix:nlink"), Files.exists(loop), Files.isExecutable(file)));
        show("not a link", () -> Files.readSymbolicLink(file));
        show("loop", loop::toRealPath);
        show("missing", missing::toRealPath);
        show("size of missing", () -> Files.size(missing));
        show("below a file", () -> Files.newByteChannel(file.resolve("x")));
        show("exists", () -> Files.createFile(file));
        show("not empty", () -> Files.deleteIfExists(sub));
        show("not a directory", () -> Files.list(file));
        show("read a directory", () -> Files.readAllBytes(sub));
        attributes(file, link);
        show("copy", () -> Files.mismatch(file, Files.copy(file, dir.resolve("copy"), StandardCopyOption.COPY_ATTRIBUTES))
            + " " + Files.getLastModifiedTime(dir.resolve("copy")));
        show("copy link", () -> Files.readSymbolicLink(Files.copy(link, dir.resolve("link2"), NOFOLLOW_LINKS)));
        show("copy from proc", () -> Files.size(Files.copy(Path.of("/proc/version"), dir.resolve("version"))) > 0);
        show("move", () -> Files.move(dir.resolve("copy"), sub.resolve("moved"), StandardCopyOption.ATOMIC_MOVE));
        try (var stream = (SecureDirectoryStream<Path>) Files.newDirectoryStream(sub)) {
            stream.move(Path.of("moved"), stream, Path.of("again"));
            show("relative", () -> stream.getFileAttributeView(Path.of("again"), BasicFileAttributeView.class).readAttributes().size());
            stream.newByteChannel(Path.of("again"), Set.of()).close();
            stream.deleteFile(Path.of("again"));
        }
        for (int i = 0; i < 1500; i++) Files.createFile(sub.resolve("entry with a long name " + i));
        show("large directory", () -> { try (var all = Files.list(sub)) { return all.distinct().count(); } });
        FileStore store = Files.getFileStore(dir);
        show("store", () -> store + " " + store.type() + " " + store.getBlockSize() + " " + store.getTotalSpace() + " " + store.isReadOnly());
        show("proc store", () -> Files.getFileStore(Path.of("/proc/self")));
        watch(missing);
        preferences();
        try (var all = Files.walk(dir)) {
            for (Path path : all.sorted(Comparator.reverseOrder()).toList()) Files.delete(path);
        }
        Runtime.getRuntime().halt(0); // an exit would sync the preferences again
    }

    static void attributes(Path file, Path link) throws Exception {
        FileTime early = FileTime.from(Instant.parse("1965-02-03T04:05:06Z")), fine = FileTime.from(Instant.parse("2001-02-03T04:05:06.123456789Z"));
        show("early time", () -> Files.getLastModifiedTime(Files.setLastModifiedTime(file, early)));
        show("fine time", () -> Files.getLastModifiedTime(Files.setLastModifiedTime(file, fine)));
        Files.getFileAttributeView(link, BasicFileAttributeView.class, NOFOLLOW_LINKS).setTimes(fine, fine, null);
        show("link time", () -> Files.getLastModifiedTime(link, NOFOLLOW_LINKS));
        show("creation", () -> Files.getAttribute(file, "creationTime").equals(fine));
        show("mode", () -> Files.getAttribute(Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r---wx")), "unix:mode"));
        PosixFileAttributes posix = Files.readAttributes(file, PosixFileAttributes.class);
        var names = dir.getFileSystem().getUserPrincipalLookupService();
        show("owner", () -> posix.owner() + " " + posix.group() + " " + Files.setOwner(file, posix.owner()));
        show("look-up", () -> names.lookupPrincipalByName("root") + " " + names.lookupPrincipalByGroupName("root"));
        show("no user", () -> names.lookupPrincipalByName("no such user"));
        show("no group", () -> names.lookupPrincipalByGroupName("no such group"));
        var user = Files.getFileAttributeView(file, UserDefinedFileAttributeView.class);
        show("extended", () -> user.write("tag", ByteBuffer.wrap(new byte[5])) + " " + user.list() + " " + user.size("tag")
            + " " + user.read("tag", ByteBuffer.allocate(9)));
        show("extended gone", () -> { user.delete("tag"); return user.size("tag"); });
    }

    static void watch(Path missing) throws Exception {
        WatchService watcher = dir.getFileSystem().newWatchService();
        WatchKey key = dir.register(watcher, ENTRY_CREATE, ENTRY_DELETE);
        show("watch missing", () -> missing.register(watcher, ENTRY_CREATE));
        Files.delete(Files.createFile(missing));
        for (int seen = 0; seen < 2; key.reset()) {
            for (WatchEvent<?> event : watcher.take().pollEvents()) System.out.println(++seen + " " + event.kind() + " " + event.context());
        }
        key.cancel();
        watcher.close();
        show("closed watcher", watcher::take);
    }

    static void preferences() throws Exception {
        Files.createDirectories(dir.resolve(".java/.userPrefs"));
        System.setProperty("java.util.prefs.userRoot", dir.toString());
        Preferences node = Preferences.userRoot().node("app");
        node.put("key", "value");
        node.sync();
        show("preferences", () -> Files.readString(dir.resolve(".java/.userPrefs/app/prefs.xml")).contains("value=\"value\""));
    }
}
