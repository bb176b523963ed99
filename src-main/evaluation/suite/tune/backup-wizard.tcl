# A backup program in Tk, which has no accessibility tree. The first backup crashes it halfway.
set data [file dirname [file normalize [info script]]]
set folders {Desktop Documents Downloads Pictures}
set locked ledger-2029.txt
array set chosen {Desktop 1 Documents 1 Downloads 1 Pictures 0}
set drive "This computer"

wm geometry . 640x420
foreach name {TkDefaultFont TkTextFont} { font configure $name -size 11 }

proc page {heading args} {
  destroy .page
  after idle [list show $heading]
  pack [ttk::frame .page -padding 24] -fill both -expand 1
  pack [ttk::label .page.heading -text $heading -font {Sans 15 bold}] -anchor w -pady {0 16}
  pack [ttk::frame .page.buttons] -side bottom -anchor e
  foreach {label command} $args {
    pack [ttk::button .page.buttons.b[incr count] -text $label -command $command] -side left -padx 4
  }
}

proc show {heading} {
  update idletasks
  wm title . "$heading - Backup Wizard"
}

proc say {words} { pack [ttk::label .page.l[incr ::labels] -text $words -wraplength 580] -anchor w -pady 4 }

proc finished {} { lsort [glob -nocomplain -directory $::data/drives */backup-*] }

proc welcome {} {
  page "Welcome" Quit exit "New backup" what
  say "Backups finished so far: [llength [finished]]"
  if {[file exists $::data/crashed] && ![llength [finished]]} { say "The last backup was cut off. Nothing of it was kept." }
}

proc what {} {
  page "Step 1 of 2: what to back up" Back welcome Next where
  foreach folder $::folders {
    pack [checkbutton .page.c$folder -text $folder -variable chosen($folder)] -anchor w -pady 4
  }
}

proc where {} {
  page "Step 2 of 2: where to keep it" Back what "Start backup" start
  foreach name {"This computer" "Archive drive" "Travel stick"} {
    pack [radiobutton .page.r[incr count] -text $name -value $name -variable drive] -anchor w -pady 4
  }
}

proc start {} {
  page "Backing up..."
  say "Keep this window open until the backup has finished."
  pack [ttk::progressbar .page.bar -length 580] -pady 16
  advance 0
}

proc advance {percent} {
  .page.bar configure -value $percent
  if {$percent == 50 && ![file exists $::data/crashed]} {
    close [open $::data/crashed w]
    exit 139
  }
  if {$percent < 100} { after 600 [list advance [expr {$percent + 5}]] } else finish
}

proc finish {} {
  set target $::data/drives/$::drive/backup-[expr {[llength [finished]] + 1}]
  file mkdir $target
  set copied 0
  set skipped {}
  foreach folder $::folders {
    if {!$::chosen($folder)} continue
    file mkdir $target/$folder
    foreach file [glob -nocomplain -directory $::env(HOME)/$folder *] {
      if {[file tail $file] eq $::locked} {
        lappend skipped $folder/$::locked
      } else {
        file copy $file $target/$folder
        incr copied
      }
    }
  }
  page "Backup finished" "Show log" [list log $copied $skipped] Done welcome
  say "$copied files were copied to $::drive. Warnings: [llength $skipped]."
}

proc log {copied skipped} {
  page "Log" Done welcome
  say "Copied: $copied files"
  foreach file $skipped { say "Skipped, because another program has locked it: $file" }
}

welcome
