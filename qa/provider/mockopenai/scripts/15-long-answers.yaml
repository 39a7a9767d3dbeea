# Answers that a channel must split: numbered lines between two markers.
# <% define "segment" %><% printf "-long-final-segment-%03d " . %><% range 54 %>x<% end %>\n<% end %>
rules:
  - name: three-chunks
    match: {task: telegram long final three chunk qa check}
    reply:
      chunks: 2
      phase: final_answer
      text: "TELEGRAM-LONG-FINAL-3CHUNK-BEGIN\n<% range 97 %><% if . %>telegram<% template "segment" . %><% end %><% end %>TELEGRAM-LONG-FINAL-3CHUNK-END"

  - name: two-chunks
    match: {task: telegram long final qa check}
    reply:
      chunks: 2
      phase: final_answer
      text: "TELEGRAM-LONG-FINAL-BEGIN\n<% range 43 %><% if . %>telegram<% template "segment" . %><% end %><% end %>TELEGRAM-LONG-FINAL-END"

  - name: long-on-whatsapp
    match: {task: whatsapp long final qa check}
    reply:
      chunks: 2
      phase: final_answer
      text: "WHATSAPP-LONG-FINAL-BEGIN\n<% range 65 %><% if . %>whatsapp<% template "segment" . %><% end %><% end %>WHATSAPP-LONG-FINAL-END"
