import com.sun.tools.attach.AgentLoadException;
import com.sun.tools.attach.VirtualMachine;

/** Loads the jar that the property agent names into its own VM. */
public class Attaching {
    public static void main(String[] args) throws Exception {
        VirtualMachine self = VirtualMachine.attach(String.valueOf(ProcessHandle.current().pid()));
        for (String jar : new String[] {System.getProperty("agent"), "missing.jar"}) {
            try {
                self.loadAgent(jar, "a=b c");
            } catch (AgentLoadException e) {
                System.out.println(e.getMessage());
            }
        }
    }
}
