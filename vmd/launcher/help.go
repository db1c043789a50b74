package launcher

// Help is the text of -help.
const Help = `Usage: govmd [options] CLASS [args...]
       govmd [options] -jar FILE [args...]
       govmd [options] -m MODULE[/CLASS] [args...]
       govmd [options] FILE.java [args...]
       govmd --make-java-home FOLDER

Runs a Java program on the class library of the JDK 17, 21 or 25 in JAVA_HOME, or of java on the PATH.

Options:
  -cp, -classpath, --class-path PATH
                          folders and jars, separated by ':'; DIR/* means every jar in DIR
  -p, --module-path PATH  folders of modules
  --upgrade-module-path PATH
                          modules that replace upgradeable ones of the JDK
  --add-modules M[,M...]  more root modules; or ALL-DEFAULT, ALL-SYSTEM, ALL-MODULE-PATH
  -DNAME=VALUE            set a system property
  -ea, -da [:CLASS|:PACKAGE...]
                          enable or disable assertions
  -esa, -dsa              the same for the JDK's classes
  --enable-preview        allow classes that use this release's preview features
  -verbose:class|gc       log class loading, or collections
  -javaagent:JAR[=OPTIONS]
                          load a Java agent
  -agentlib:NAME[=OPTIONS], -agentpath:FILE[=OPTIONS]
                          load an agent that is written in C
  @FILE                   read more arguments from FILE; --disable-@files stops that
  --list-modules          list the observable modules and exit
  -d, --describe-module M describe a module and exit
  --validate-modules      check all modules and exit
  --show-module-resolution
                          list the resolved modules at start-up
  --dry-run               load the main class but do not run it
  --make-java-home FOLDER make a JAVA_HOME whose java is govmd, and exit
  -version, --version     print the version and exit; --version adds govmd's build
  -showversion, --show-version
                          print the version and go on
  -splash:IMAGE           show an image until the program opens a window
  -help, --help           print this text
  -X, --help-extra        list the memory, logging and module options

Options are also read from JDK_JAVA_OPTIONS, JAVA_TOOL_OPTIONS and _JAVA_OPTIONS.
`

// ExtraHelp is the text of -X.
const ExtraHelp = `  -XmsSIZE, -XmxSIZE      initial and largest heap; a SIZE may end in k, m, g or t
  -XmnSIZE                young generation
  -XssSIZE                each thread's stack
  -Xnoclassgc             never unload classes
  -Xlog:WHAT[:WHERE[:DECORATORS[:OPTIONS]]]
                          log in the unified format; see -Xlog:help
  -Xloggc:FILE            log collections to FILE in JDK 8's format
  -XX:+FLAG, -XX:-FLAG, -XX:FLAG=VALUE
                          set a flag; -XX:+PrintFlagsFinal lists them all
  -XX:VMOptionsFile=FILE  read more VM options from FILE
  -Xint                   only interpret
  -Xcomp                  compile each method at its first call
  -Xshare:auto|off|on|dump|fill|list
                          use the start-up snapshot if there is one, never, or
                          always; or only make it
  -Xverify:all|remote|none
                          which classes to verify; remote is all but the boot loader's
  -Xbootclasspath/a:PATH  add to the boot class path
  -XshowSettings[:all|locale|properties|security|system|vm]
                          print settings and go on
  -Xdiag                  show the cause of launch errors
  --add-reads M=TARGET[,TARGET...]
  --add-exports M/PACKAGE=TARGET[,TARGET...]
  --add-opens M/PACKAGE=TARGET[,TARGET...]
                          widen a module; a TARGET may be ALL-UNNAMED
  --limit-modules M[,M...]
                          limit the observable modules
  --patch-module M=PATH   override or add to a module's classes
  --enable-native-access M[,M...]
                          modules that may call restricted methods
  --illegal-native-access=allow|warn|deny
  --sun-misc-unsafe-memory-access=allow|warn|debug|deny
                          what JDK 25 does about such calls
  --finalization=disabled never run finalize methods
  --source VERSION        run a source file of that language version
`
