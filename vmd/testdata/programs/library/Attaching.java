import com.sun.security.auth.module.UnixSystem;
import com.sun.tools.attach.VirtualMachine;
import java.util.*;

/** The Attach API and UnixSystem, whose natives are outside java.base. */
public class Attaching extends Steps {
    public static void main(String[] args) throws Exception {
        if (args.length > 0) {
            System.out.println("up");
            System.in.read();
            return;
        }
        UnixSystem system = new UnixSystem();
        show("user", () -> List.of(system.getUsername(), system.getUid(), system.getGid(), Arrays.toString(system.getGroups())));
        String filler = "x".repeat(10_000);
        Process child = new ProcessBuilder(sameMachine("-Dfiller=" + filler, "Attaching", "wait")).start();
        child.getInputStream().read();
        VirtualMachine attached = VirtualMachine.attach(Long.toString(child.pid()));
        Properties properties = attached.getSystemProperties();
        show("properties", () -> properties.getProperty("sun.java.command") + " " + filler.equals(properties.getProperty("filler")));
        child.getOutputStream().close();
        child.waitFor();
        show("after its end", () -> attached.getSystemProperties().size());
    }
}
