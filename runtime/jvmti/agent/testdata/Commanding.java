/** Has the tool that the property gojcmd names load the jar that the property agent names into this VM. */
public class Commanding {
    public static void main(String[] args) throws Exception {
        String pid = String.valueOf(ProcessHandle.current().pid()), agent = '"' + System.getProperty("agent") + '"';
        Process tool = new ProcessBuilder(System.getProperty("gojcmd"), pid, "JVMTI.agent_load", agent, "a=b").start();
        String answer = new String(tool.getInputStream().readAllBytes());
        System.out.print(tool.waitFor() + " " + answer.replace(pid + ":\n", ""));
    }
}
